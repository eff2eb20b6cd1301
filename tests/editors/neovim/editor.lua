-- Types into a real Neovim and reads its screen.
local M = {}

-- Only ends a hang.
local PATIENCE = 1000 * (vim.env.SPIRV_ANALYZER_PATIENCE or 120)

function M.start(plugin)
  M.plugin = plugin
  M.channel = vim.fn.jobstart({
    vim.v.progpath, '--clean', '--embed', '--headless', '-n',
    '--cmd', ('lua vim.opt.runtimepath:prepend(%q)'):format(plugin),
    '--cmd', 'set lines=100 columns=160 cmdheight=5',
  }, { rpc = true })
end

function M.restart()
  vim.fn.jobstop(M.channel)
  M.start(M.plugin)
end

function M.lua(code)
  return vim.rpcrequest(M.channel, 'nvim_exec_lua', code, {})
end

function M.press(keys)
  vim.rpcrequest(M.channel, 'nvim_input', keys)
end

-- What can be looked at, as code for the editor to run.
M.SCREEN = [[
  vim.cmd.redraw()
  local cells = {}
  for row = 1, vim.o.lines do
    for column = 1, vim.o.columns do
      cells[#cells + 1] = vim.fn.screenstring(row, column)
    end
    cells[#cells + 1] = '\n'
  end
  return (table.concat(cells):gsub(' +', ' '))
]]
M.POPUP = [[
  local window = vim.b.lsp_floating_preview
  return window and table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'), '\n') or ''
]]
M.LINE = 'return vim.api.nvim_get_current_line()'
M.MESSAGES = 'return vim.fn.execute("messages")'
M.DIAGNOSTICS = 'return vim.inspect(vim.diagnostic.get(0))'

--- Waits until `place` holds the text.
function M.see(place, text)
  local seen
  local found = vim.wait(PATIENCE, function()
    seen = M.lua(place)
    return seen:find(text, 1, true) ~= nil
  end, 50)
  assert(found, ('never saw %q in:\n%s\nMessages:%s'):format(text, seen, M.lua(M.MESSAGES)))
end

--- Types the keys, and waits until the editor has dealt with them.
function M.finish(keys)
  M.lua('vim.g.finished = 0')
  M.press(keys .. '<Cmd>let g:finished = 1<CR>')
  M.see('return tostring(vim.g.finished)', '1')
end

--- Answers the next menu with the entry that holds `title`.
function M.choose(title)
  M.lua(([[
    vim.ui.select = function(items, options, on_choice)
      on_choice(vim.iter(items):find(function(item)
        return options.format_item(item):find(%q, 1, true)
      end))
    end
  ]]):format(title))
end

return M
