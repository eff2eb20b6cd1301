local editor = require('editor')
local lua, press, see = editor.lua, editor.press, editor.see
local SCREEN, MESSAGES = editor.SCREEN, editor.MESSAGES

--- The first word of each dimmed stretch.
local DIMMED = [[
  local space = vim.api.nvim_create_namespace('spirv-analyzer.skipped')
  local buffer = vim.fn.bufnr('squares.spvasm$')
  return '[' .. vim.iter(vim.api.nvim_buf_get_extmarks(buffer, space, 0, -1, {})):map(function(mark)
    return vim.fn.getbufline(buffer, mark[2] + 1)[1]:match('%S+')
  end):join(' ') .. ']'
]]

local scenarios = {}

function scenarios.lens()
  press(':edit squares.spvasm<CR>')
  see(SCREEN, 'Run')
  press('/OpEntryPoint<CR>:lua vim.lsp.codelens.run()<CR>')
  see(SCREEN, '▸ Finished in')
  see(DIMMED, '[%body %square]')

  press(':SpirvInputs<CR>')
  see(SCREEN, '"count": 0')
  press('/"count<CR>$r4<C-w>p<C-w>|')
  see(SCREEN, '▸ 0, 1, 4, 9')
  see(DIMMED, '[]')
  press('/OpIMul<CR>cwOpIAdd<Esc>')
  see(SCREEN, '▸ 0, 2, 4, 6')
  press('0K')
  see(editor.POPUP, '  2: 4\n  3: 6')

  press('j:SpirvRun off<CR>')
  see('return tostring((function() ' .. SCREEN .. ' end)():find("▸"))', 'nil')
  assert(not lua(MESSAGES):find('rror'))
end

--- A stand-in for nvim-dap's tables takes the registration, which is then tried on the program.
function scenarios.registration()
  lua([[
    local dap = { adapters = {}, configurations = {} }
    function dap.run(configuration)
      local adapter = dap.adapters[configuration.type]
      adapter.enrich_config(configuration, function(arguments)
        local body = vim.json.encode({
          seq = 1, type = 'request', command = 'launch', arguments = arguments,
        })
        local stdin = ('Content-Length: %d\r\n\r\n%s'):format(#body, body)
        local command = { adapter.command, unpack(adapter.args) }
        vim.g.answer = vim.system(command, { stdin = stdin }):wait().stdout
      end)
    end
    package.loaded.dap = dap
  ]])
  press(':edit squares.spvasm<CR>')
  see(SCREEN, 'Debug')
  see('return require("dap").configurations.spvasm[1].program', '${file}')
  lua('vim.fn.delete("squares.spvasm")')
  editor.choose('Debug')
  press('/OpEntryPoint<CR>:lua vim.lsp.codelens.run()<CR>')
  see('return vim.g.answer or ""', '"event":"initialized"')
end

return scenarios
