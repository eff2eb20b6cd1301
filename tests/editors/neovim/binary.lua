local editor = require('editor')
local lua, press, see = editor.lua, editor.press, editor.see
local SCREEN = editor.SCREEN
local MESSAGES = editor.MESSAGES

local scenarios = {}

function scenarios.save_binary()
  press(':edit module.spv<CR>')
  see(SCREEN, '= 42')
  press('u:%s/OpConstant %20 7/OpConstant %20 8/<CR>')
  see(SCREEN, '= 48')
  press(':write<CR>')
  see(MESSAGES, 'written')
  assert(not lua('return vim.bo.modified'))
  press(':edit<CR>:%s/OpConstant %20 8/OpConstant %20 9/<CR>')
  see(SCREEN, '= 54')
end

function scenarios.refuse_to_save()
  press(':edit module.spv<CR>:%s/OpIMul/OpTimes/<CR>:wq<CR>')
  see(MESSAGES, "'OpTimes' is no opcode")
  assert(lua('return vim.bo.modified'))
  press(':1,3write!<CR>')
  see(MESSAGES, 'can only be written whole')
  assert(vim.uv.fs_utime('module.spv', 1, 1))
  press(':%s/OpTimes/OpIAdd/<CR>:write<CR>')
  see(MESSAGES, 'has changed since it was read')
end

function scenarios.broken_binary()
  press(':edit module.spv<CR>')
  see(MESSAGES, 'truncated')
  press(':write!<CR>')
  see(MESSAGES, 'Not saved')
end

function scenarios.text_named_spv()
  press(':edit module.spv<CR>')
  see(SCREEN, '= 42')
  press('Go; more<Esc>:write<CR>')
  see(MESSAGES, 'written')
end

return scenarios
