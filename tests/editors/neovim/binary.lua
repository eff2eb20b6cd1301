local editor = require('editor')
local finish, lua, press, see = editor.finish, editor.lua, editor.press, editor.see
local SCREEN = editor.SCREEN
local MESSAGES, DIAGNOSTICS = editor.MESSAGES, editor.DIAGNOSTICS

local TIMES_8 = ':%s/OpConstant %20 7/OpConstant %20 8/<CR>'

local scenarios = {}

function scenarios.save_binary()
  press(':edit module.spv<CR>')
  see(SCREEN, '= 42')
  press('u' .. TIMES_8)
  see(SCREEN, '= 48')
  press(':write<CR>')
  see(MESSAGES, 'written')
  assert(not lua('return vim.bo.modified'))
  press(':edit<CR>:%s/OpConstant %20 8/OpConstant %20 9/<CR>')
  see(SCREEN, '= 54')
end

function scenarios.refuse_to_save()
  press(':edit module.spv<CR>:%s/OpIMul/OpTimes/<CR>:wq<CR>')
  see(MESSAGES, "Not saved: line 21: 'OpTimes' is no opcode")
  assert(lua('return vim.bo.modified'))
  press(':1,3write!<CR>')
  see(MESSAGES, 'can only be written whole')
end

function scenarios.recompiled()
  finish(':edit module.spv<CR>' .. TIMES_8)
  assert(vim.uv.fs_copyfile('times9', 'module.spv'))
  press(':write<CR>')
  see(MESSAGES, 'has changed since it was read')
  assert(vim.uv.fs_copyfile('module.spv', 'untouched'))
  finish(':write!<CR>')
end

function scenarios.save_as()
  finish(':edit module.spv<CR>Go; a comment to keep<Esc>:saveas other.spv.spvasm<CR>')
  finish(':write fresh.spv<CR>' .. TIMES_8 .. ':saveas next.spv<CR>')
  see(SCREEN, '= 48')
  finish(':edit tour.spvasm<CR>:saveas tour.spv<CR>')
end

function scenarios.rename()
  finish(':edit module.spv<CR>' .. TIMES_8)
  finish(':lua vim.lsp.util.rename("module.spv", "renamed.spv")<CR>')
  press(':%s/OpConstant %20 8/OpConstant %20 9/<CR>:write<CR>')
  see(SCREEN, '= 54')
  finish('')
end

function scenarios.close_invalid()
  press(':edit module.spv<CR>:%s/OpIMul %20/OpIMul %99/<CR>')
  see(DIAGNOSTICS, '%99 is not defined')
  press(':bdelete!<CR>')
  see('return "count " .. #vim.diagnostic.get()', 'count 0')
end

function scenarios.delete_version()
  finish(':edit module.spv<CR>:global/Version:/delete<CR>:write copy.spv<CR>')
  finish(TIMES_8 .. ':write<CR>')
  see(SCREEN, '; Version: 1.3')
  assert(not lua('return vim.bo.modified'))
end

function scenarios.newer_target()
  lua([[vim.lsp.config('spirv_analyzer', {
    settings = { ['spirv-analyzer'] = { targetEnv = 'vulkan1.3' } },
  })]])
  -- SPIR-V 1.4 would ask for the private variable here, and 1.0 forbids it.
  press(':edit module.spv<CR>/OpEntryPoint<CR>A %8<Esc>')
  see(DIAGNOSTICS, 'severity = 1')
  press('u')
  see(DIAGNOSTICS, '{}')
  finish(':write<CR>')
  see(MESSAGES, 'written')

  -- A fix that raises the version brings the rules of that version with it.
  press('/OpReturn<CR>O%20 = OpPtrEqual %3 %8 %8<Esc>')
  see(DIAGNOSTICS, 'needs SPIR-V 1.4')
  editor.choose('Change the version header to 1.4')
  press('0fOgra')
  see(SCREEN, '; Version: 1.4')
  finish(':global/OpPtrEqual/delete<CR>:write raised.spv<CR>')
  see(DIAGNOSTICS, 'interface')
end

function scenarios.in_a_zip()
  press(':edit modules.zip<CR>')
  see(SCREEN, 'module.spv')
  press('/module.spv<CR><CR>')
  see(SCREEN, '= 42')
  finish(':write copy.spv<CR>')
  assert(lua('return select(2, pcall(vim.cmd, "write!"))'):find('E382'))
end

function scenarios.broken_binary()
  press(':edit module.spv<CR>')
  see(SCREEN, '; This module cannot be read')
  press(':write!<CR>')
  see(MESSAGES, 'Not saved')
  assert(vim.uv.fs_copyfile('module.spv', 'untouched'))
  assert(vim.uv.fs_copyfile('times9', 'module.spv'))
  see(SCREEN, '= 54')
end

function scenarios.text_named_spv()
  press(':edit module.spv<CR>')
  see(SCREEN, '= 42')
  press('Go; more<Esc>:write<CR>')
  see(MESSAGES, 'written')
end

return scenarios
