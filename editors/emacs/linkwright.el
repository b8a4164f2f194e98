;;; linkwright.el --- Keep a web site's links right, through Eglot  -*- lexical-binding: t; -*-

;; Package-Requires: ((emacs "29.1"))

;;; Commentary:

;; Load this file, then run `eglot' in a page, or add `eglot-ensure' to `html-mode-hook' and
;; `markdown-mode-hook'.  Eglot runs one server for a buffer, so this one takes the place of the
;; HTML or Markdown server.

;;; Code:

(require 'eglot)

(defgroup linkwright nil
  "Keep a web site's links right."
  :group 'eglot)

(defcustom linkwright-program "linkwright"
  "The linkwright program."
  :type 'string
  :risky t)

(add-to-list 'eglot-server-programs
             `(((html-mode :language-id "html")
                (mhtml-mode :language-id "html")
                (html-ts-mode :language-id "html")
                (web-mode :language-id "html")
                (markdown-mode :language-id "markdown")
                (markdown-ts-mode :language-id "markdown"))
               . ,(lambda (&rest _) (list linkwright-program "lsp"))))

;; Last in the list, so that a mode of the user's own choice comes first.
(when (fboundp 'markdown-mode)
  (add-to-list 'auto-mode-alist '("\\.mdx\\'" . markdown-mode) t))

(defun linkwright-check-site ()
  "Check every page, and list the findings."
  (interactive)
  (let* ((server (or (eglot-current-server) (user-error "Run `eglot' first")))
         (result (jsonrpc-request server :workspace/executeCommand
                                  '(:command "linkwright.checkWorkspace" :arguments [])
                                  :timeout 600))
         ;; Eglot makes a project of a folder that is under no version control; Flymake does not.
         (project (or (project-current) (cons 'transient default-directory)))
         (project-find-functions (list (lambda (_) project))))
    (flymake-show-project-diagnostics)
    (message "%s" (plist-get result :summary))))

(provide 'linkwright)

;;; linkwright.el ends here
