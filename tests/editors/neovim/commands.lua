local t = dofile(vim.env.REPOSITORY .. '/tests/editors/neovim/support.lua')
local test, web = t.test, vim.env.WEB

test('the whole site is checked and fixed, with no file open', function()
  vim.cmd.LinkwrightCheck()
  t.same(t.listed(2), { 'about.html:6', 'about.html:6' })
  vim.cmd.LinkwrightFix()
  t.holds('about.html', '<a href="starter.html">')
  vim.cmd('LinkwrightFix unlink')
  t.holds('about.html', '</a> and pizza.')
  vim.cmd.LinkwrightCheck()
  t.listed(0)
end)

test('external links on loopback need the setting, whatever linkwright.toml says', function()
  vim.fn.writefile({ 'external = true', 'allow-private = true', 'ignore = ["local-address"]' }, 'linkwright.toml')
  vim.fn.writefile({ ('<a href="%sgone.html">gone</a>'):format(web) }, 'web.html')
  t.edit('web.html')
  vim.cmd.LinkwrightCheckExternal()
  t.same(t.listed(2), { 'about.html:6', 'about.html:6' })
  vim.lsp.config('linkwright', { settings = { linkwright = { allowPrivate = true } } })
  vim.cmd.LinkwrightRestart()
  vim.cmd.LinkwrightCheckExternal()
  t.same(t.listed(3)[3], 'web.html:1')
end)

test('a crawl lists its findings, within the depth that is asked for', function()
  vim.cmd.LinkwrightCrawl(web)
  t.same(t.listed(2), { web .. 'about.html:6', web .. 'about.html:6' })
  vim.cmd.LinkwrightCrawl({ args = { web, 'depth=0' } })
  t.listed(0)
end)

test('a crawl reports progress until it is cancelled', function()
  local steps = {}
  vim.api.nvim_create_autocmd('LspProgress', {
    callback = function(event)
      if event.data.params.token == 'linkwright-1' then
        steps[event.data.params.value.kind] = true
      end
    end,
  })
  vim.cmd.LinkwrightCrawl(web .. 'endless/')
  t.wait('progress', function() return steps.report end)
  vim.cmd.LinkwrightCancel()
  t.wait('the end', function() return steps['end'] end)
  t.same(t.messages, { 'linkwright: cancelled' })
end)

test('maps and lists of links show unsaved text', function()
  t.edit('starter.html', 'Keeping')
  t.keys('cwNursing<Esc>')
  vim.cmd('LinkwrightMap to=../map.md')
  t.holds('../map.md', 'Nursing a starter')
  local opened
  vim.ui.open = function(file) opened = file end
  vim.cmd.LinkwrightMap(web)
  t.wait('the browser', function() return opened ~= nil end)
  t.holds(opened, 'Baking the loaf')
  vim.cmd('LinkwrightLinks index.html')
  t.wait('the list', function() return vim.fn.search('How often to feed it') > 0 end)
end)

test('an export is written, and replaces a file only with a bang', function()
  vim.cmd('LinkwrightExport to=../book.epub')
  t.told('wrote')
  t.holds('../book.epub', 'application/epub+zip')
  vim.fn.writefile({ 'mine' }, '../book.html')
  vim.cmd('LinkwrightExport to=../book.html')
  t.told('add ! to replace it')
  vim.cmd('LinkwrightExport! starter.html to=../book.html depth=0')
  t.holds('../book.html', 'Rye gets going fastest.')
  assert(not t.read('../book.html'):find('As hot as it goes'))
  vim.cmd('LinkwrightExport to=../book.pdf')
  t.told('.epub')
end)

test('the health check finds the program, or says how to name it', function()
  local function health()
    vim.cmd('checkhealth linkwright')
    t.wait('the report', function() return vim.fn.search('OK\\|ERROR', 'w') > 0 end)
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
  end
  assert(health():find('OK linkwright %d') and not health():find('ERROR'), health())
  vim.lsp.config('linkwright', { cmd = { 'no-such-program' } })
  assert(health():find('no-such-program was not found', 1, true), health())
end)
