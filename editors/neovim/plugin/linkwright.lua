-- The :Linkwright… commands. Their code loads on first use.

if vim.g.loaded_linkwright or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_linkwright = true

-- Neovim gives MDX no file type, and a server attaches by that.
if not vim.filetype.match({ filename = 'page.mdx' }) then
  vim.filetype.add({ extension = { mdx = 'markdown.mdx' } })
end

local function command(name, action, options)
  vim.api.nvim_create_user_command('Linkwright' .. name, function(call)
    require('linkwright.commands')[action](call.fargs, call.bang)
  end, options)
end

local function fixes(typed)
  local names = vim.tbl_keys(require('linkwright.commands').FIXES)
  table.sort(names)
  return vim.tbl_filter(function(name) return vim.startswith(name, typed) end, names)
end

command('Check', 'check', { nargs = '*', desc = 'Check the whole site, into the quickfix list' })
command('CheckExternal', 'check_external', { desc = 'Check external links too' })
command('Crawl', 'crawl', { nargs = '*', desc = 'Check a web site, into the quickfix list' })
command('Fix', 'fix', { nargs = '?', complete = fixes, desc = 'Fix links in the whole site' })
command('Move', 'move', { nargs = '+', bang = true, complete = 'file', desc = 'Move a file or folder and repair links' })
command('Map', 'map', { nargs = '*', bang = true, complete = 'file', desc = 'Show or write the site map' })
command('Links', 'links', { nargs = '*', bang = true, complete = 'file', desc = 'Show or write a list of links' })
command('Export', 'export', { nargs = '+', bang = true, complete = 'file', desc = 'Write an EPUB or one HTML file' })
command('Hints', 'toggle_hints', { desc = 'Turn hints off or on' })
command('Cancel', 'cancel', { desc = 'Cancel the running commands' })
command('Restart', 'restart', { desc = 'Restart the server' })
command('Log', 'log', { desc = 'Open the language server log' })
