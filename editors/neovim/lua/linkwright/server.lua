-- Finds or starts the server, and runs its commands with progress.

local M = {}

--- The running commands by their progress token.
---@type table<string, {client: vim.lsp.Client, request: integer, title: string}>
local jobs = {}
local started = 0

function M.report(message, level)
  vim.notify('linkwright: ' .. message, level or vim.log.levels.INFO)
end

--- "1 file", "2 files"
---@param number integer
---@param noun string
---@return string
function M.count(number, noun)
  return ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
end

--- The folder in which the server looks for the site of a file.
function M.folder_of(file)
  local marked = vim.fs.root(file, 'linkwright.toml') or vim.fs.root(file, '.git')
  local current = vim.fn.getcwd()
  local holds_file = vim.fs.relpath(current, file) ~= nil
  -- A home folder is too much to read for the sake of one page.
  local is_too_wide = vim.fs.relpath(current, vim.uv.os_homedir() or current) ~= nil
  return marked or (holds_file and not is_too_wide and current) or vim.fs.dirname(file)
end

--- The folder of the site that the user is working in.
function M.current_folder()
  local client = vim.lsp.get_clients({ name = 'linkwright', bufnr = 0 })[1]
  return client and client.root_dir or M.folder_of(vim.fs.joinpath(vim.fn.getcwd(), 'index.html'))
end

--- Starts the server for a folder, unless it is running.
---@return vim.lsp.Client?
function M.start(folder)
  local config = vim.tbl_extend('force', vim.deepcopy(vim.lsp.config.linkwright), { root_dir = folder })
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false, silent = true }) or -1)
  if client and vim.wait(10000, function() return client.initialized or client:is_stopped() end) and client.initialized then
    return client
  end
  M.report('cannot start the server; see :checkhealth linkwright', vim.log.levels.ERROR)
end

local function show_progress(event)
  local params = event.data.params
  local job = jobs[params.token]
  if job and params.value.kind ~= 'end' and vim.fn.mode() == 'n' then
    local line = ('%s (:LinkwrightCancel stops it) %s'):format(job.title, params.value.message or '')
    -- A line that wraps would ask for Enter.
    vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
  end
end

vim.api.nvim_create_autocmd('LspProgress', {
  group = vim.api.nvim_create_augroup('linkwright.progress', {}),
  callback = show_progress,
})

--- Runs one of the server's commands. A failure is reported; `on_result` gets a success.
---@param on_result? fun(result: table, client: vim.lsp.Client)
---@param on_breaks? fun(message: string) takes the refusal of an edit that would break links
function M.run(command, title, argument, on_result, on_breaks)
  local client = M.start(M.current_folder())
  if not client then
    return
  end
  started = started + 1
  local token = 'linkwright-' .. started
  local params = { command = 'linkwright.' .. command, arguments = { argument }, workDoneToken = token }
  local _, request = client:request('workspace/executeCommand', params, function(failure, result)
    local was_cancelled = jobs[token] == nil
    jobs[token] = nil
    vim.api.nvim_echo({ { '' } }, false, {})
    if failure and on_breaks and type(failure.data) == 'table' and failure.data.breaksLinks then
      on_breaks(failure.message)
    elseif failure and not was_cancelled then
      M.report(failure.message, vim.log.levels.ERROR)
    elseif not failure and on_result then
      on_result(result, client)
    end
  end)
  jobs[token] = request and { client = client, request = request, title = title }
end

function M.cancel()
  M.report(next(jobs) and 'cancelled' or 'nothing is running')
  for _, job in pairs(jobs) do
    if job.client.requests[job.request] then
      job.client:cancel_request(job.request)
    end
  end
  jobs = {}
end

--- Whether a buffer is all that is left of a file that was deleted or moved.
---@param buffer integer
---@return boolean
function M.is_deleted(buffer)
  if vim.bo[buffer].modified or vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
    return false
  end
  -- A new file's buffer is empty until it is modified.
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)) ~= ''
end

function M.restart()
  for _, old in ipairs(vim.lsp.get_clients({ name = 'linkwright' })) do
    local buffers = vim.tbl_keys(old.attached_buffers)
    old:stop(true)
    vim.wait(2000, function() return vim.lsp.get_client_by_id(old.id) == nil end)
    local new = M.start(old.root_dir)
    for _, buffer in ipairs(new and buffers or {}) do
      -- The new server would take it for a page that is yet to be saved.
      if not M.is_deleted(buffer) then
        vim.lsp.buf_attach_client(buffer, new.id)
      end
    end
  end
end

return M
