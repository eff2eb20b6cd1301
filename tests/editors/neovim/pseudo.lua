local editor = require('editor')
local lua, press, see, finish = editor.lua, editor.press, editor.see, editor.finish
local SCREEN, LINE, MESSAGES = editor.SCREEN, editor.LINE, editor.MESSAGES

--- Code that gives the lines that are marked in any window, between brackets.
local function marked(namespace)
  return ([[
    local lines = {}
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      local buffer = vim.api.nvim_win_get_buf(window)
      local space = vim.api.nvim_create_namespace(%q)
      local marks = vim.api.nvim_buf_get_extmarks(buffer, space, 0, -1, { details = true })
      for _, mark in ipairs(marks) do
        vim.list_extend(lines, vim.fn.getbufline(buffer, mark[2] + 1, mark[4].end_row + 1))
      end
    end
    return '[' .. table.concat(vim.tbl_map(vim.trim, lines), '|') .. ']'
  ]]):format('spirv-analyzer.' .. namespace)
end

local function open()
  press(':edit small.spvasm<CR>')
  see(SCREEN, 'result = a * 3 + 1')
end

local scenarios = {}

function scenarios.follows_edits_and_cursors()
  open()
  press(':SpirvPseudo<CR>')
  see(SCREEN, 'result = a * 3 + 1;')
  press('/OpIMul<CR>')
  see(marked('pseudo'), '[result = a * 3 + 1;]')
  press('cwOpISub<Esc>')
  see(SCREEN, 'result = a - 3 + 1;')

  press('<C-w>l/other = <CR>')
  see(marked('pseudo'), '[%6 = OpSNegate %int %three|OpStore %other %6]')
  finish(':quit<CR>')
  see(marked('pseudo'), '[]')
  press(':SpirvPseudo<CR>')
  see(SCREEN, 'other = -3;')
  assert(not lua(MESSAGES):find('rror'))
end

function scenarios.slices()
  open()
  press('/%4 = <CR>:SpirvSlice backward<CR>')
  see(marked('slice'), '|%3 = OpLoad %int %a|%4 = OpIMul %int %3 %three]')
  press(':SpirvSlice forward<CR>')
  see(marked('slice'), '[%4 = OpIMul %int %3 %three|%5 = OpIAdd %int %4 %one|OpStore %result %5]')
  press('A <Esc>')
  see(marked('slice'), '[]')
end

function scenarios.debug_instructions_and_numbers()
  open()
  see(SCREEN, 'OpLine')
  press(':SpirvFoldDebug<CR>')
  see('return tostring((function() ' .. SCREEN .. ' end)():find("OpLine"))', 'nil')
  see(SCREEN, '%4 = OpIMul')
  press(':SpirvFoldDebug<CR>')
  see(SCREEN, 'OpLine')

  press(':SpirvInstruction 1<CR>')
  see(LINE, 'OpMemoryModel')
  press(':SpirvInstruction 0x14<CR>')
  see(LINE, 'OpCapability')
  press(':SpirvInstruction 999<CR>')
  see(MESSAGES, 'the module has only')
end

return scenarios
