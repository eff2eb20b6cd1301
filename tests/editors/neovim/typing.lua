local editor = require('editor')
local finish, lua, press, see = editor.finish, editor.lua, editor.press, editor.see

local MENU = 'return vim.inspect(vim.fn.complete_info({ "items" }).items)'
local MENU_IS_SHOWN = 'return "shown " .. vim.fn.pumvisible()'

local scenarios = {}

-- With these options Enter takes the first entry of the menu.
function scenarios.enter_ends_a_line()
  press(':set completeopt=menuone,noinsert<CR>:edit module.spvasm<CR>')
  see(editor.SCREEN, '= 42')
  lua([[vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0, { autotrigger = true })]])
  press('/OpReturn<CR>O')
  for _, line in ipairs({ { 'OpBranch %', '7' }, { 'OpBranch %', 'exit' } }) do
    press(line[1])
    see(MENU, '%76')
    press(line[2])
    see(MENU_IS_SHOWN, 'shown 0')
    press('<CR>')
  end
  finish('<Esc>:write<CR>')
end

function scenarios.whole_file_actions()
  local ACTIONS = 'return vim.g.actions or ""'
  press(':edit tour.spvasm<CR>')
  see(editor.SCREEN, '= 16')
  editor.choose('Fold all constants')
  press('gra')
  see('return "modified " .. tostring(vim.bo.modified)', 'modified true')
  lua([[vim.ui.select = function(items, options)
    vim.g.actions = table.concat(vim.tbl_map(options.format_item, items), '\n')
  end]])
  press('gra')
  see(ACTIONS, 'Remove all dead instructions')
  assert(not lua(ACTIONS):find('Fold all'))
end

return scenarios
