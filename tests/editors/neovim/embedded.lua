local editor = require('editor')
local lua, press, see = editor.lua, editor.press, editor.see
local SCREEN, LINE, POPUP = editor.SCREEN, editor.LINE, editor.POPUP

--- Code that tells how many clients of the buffer offer a method, or are there at all.
local function count_clients(method)
  return ([[return 'clients: ' .. #vim.lsp.get_clients({ bufnr = 0, method = %s })]]):format(
    method and ('%q'):format(method) or 'nil'
  )
end

local scenarios = {}

function scenarios.cpp()
  press(':edit fold_test.cpp<CR>')
  see(SCREEN, '%sum = OpIAdd %int %three %four = 7')
  see(SCREEN, '1 block')
  press('/%four = <CR>$r5')
  see(SCREEN, '%sum = OpIAdd %int %three %four = 8')
  local opcode = [[vim.lsp.semantic_tokens.get_at_pos(0, vim.fn.line('.') - 1, 9)]]
  see(('return vim.inspect(%s)'):format(opcode), 'keyword')

  press('/%sum = <CR>3WK')
  see(POPUP, '%int')
  press('W<C-]>')
  see(LINE, '%three = OpConstant')
  press(":lua vim.lsp.buf.rename('%first')<CR>")
  see(SCREEN, '%sum = OpIAdd %int %first %four = 8')

  press('/%sum = <CR>:SpirvPseudo<CR>')
  see(SCREEN, 'void main()')
  press(':only<CR>')

  press(':%s/%first %four/%first %fuor/<CR>')
  see([[return vim.inspect(vim.diagnostic.get(0, { severity = 'INFO' }))]], '%fuor is not defined')
  see(count_clients('textDocument/formatting'), 'clients: 0')
  see([[return 'formatexpr=' .. vim.bo.formatexpr .. '.']], 'formatexpr=.')
  press(':edit! tour.spvasm<CR>')
  see(count_clients('textDocument/formatting'), 'clients: 1')
end

function scenarios.only_once_there_is_assembly()
  press(':edit tour.spvasm<CR>')
  see(SCREEN, '%area = OpIMul %uint %size %size = 16')
  press(':edit notes.md<CR>')
  see(SCREEN, 'Nothing yet')
  see(count_clients(), 'clients: 0')
  press('o```<CR>%i = OpTypeInt 32 0<CR>%c = OpConstant %i 6<CR>%d = OpIMul %i %c %c<CR>```<Esc>')
  see(SCREEN, '%d = OpIMul %i %c %c = 36')
  press(':edit! script.amber<CR>')
  see(SCREEN, '%sum = OpIAdd %int %three %four = 7')
end

function scenarios.turned_off()
  lua([[vim.lsp.config('spirv_analyzer', {
    settings = { ['spirv-analyzer'] = { embedded = { enable = false } } },
  })]])
  press(':edit fold_test.cpp<CR>:split tour.spvasm<CR>')
  see(SCREEN, '%area = OpIMul %uint %size %size = 16')
  press(':quit<CR>')
  see(count_clients(), 'clients: 0')
end

return scenarios
