local editor = require('editor')
local lua, press, see, choose = editor.lua, editor.press, editor.see, editor.choose
local SCREEN, LINE, POPUP = editor.SCREEN, editor.LINE, editor.POPUP
local MESSAGES, DIAGNOSTICS = editor.MESSAGES, editor.DIAGNOSTICS

local function run_lens(line, title)
  see(SCREEN, title)
  choose(title)
  press('/' .. line .. '<CR>:lua vim.lsp.codelens.run()<CR>')
end

--- Code that gives the type of the semantic token at the first `text`.
local function token_at(text)
  return ([[
    local line = vim.fn.matchbufline('%%', %q, 1, '$')[1]
    local token = (vim.lsp.semantic_tokens.get_at_pos(0, line.lnum - 1, line.byteidx) or {})[1]
    return tostring(token and token.type)
  ]]):format(text)
end

local scenarios = {}

function scenarios.read_and_edit()
  press(':edit tour.spvasm<CR>')
  see(SCREEN, '%area = OpIMul %uint %size %size = 16')
  press('/%uint_4 = <CR>$r5')
  see(SCREEN, '%area = OpIMul %uint %size %size = 25')

  press('/OpShiftLeftLogical<CR>2WK')
  see(POPUP, '%area = OpIMul')
  see(POPUP, '25')
  press('<C-]>')
  see(LINE, '%area = OpIMul')

  run_lens('%header = ', 'runs 20 times')
  see(LINE, 'OpBranchConditional')
  run_lens('%main = ', '4 blocks')
  see(SCREEN, '[Quickfix List] 4 blocks')
  press('j<CR>')
  see(LINE, '%header = OpLabel')
  press('gcc')
  see(LINE, '; %header = OpLabel')
end

function scenarios.fix_an_error()
  press(':edit tour.spvasm<CR>:%s/%uint %area %uint_2/%uint %aera %uint_2/<CR>')
  see(DIAGNOSTICS, '%aera is not defined')
  choose('Change to %area')
  press('/%aera<CR>gra')
  see(SCREEN, 'OpShiftLeftLogical %uint %area %uint_2 = 64')
end

function scenarios.settings()
  lua([[vim.lsp.config('spirv_analyzer', {
    on_attach = function() end,
    settings = {
      ['spirv-analyzer'] = { targetEnv = 'vulkan1.2', hints = { operandNames = true } },
    },
  })]])
  press(':edit tour.spvasm<CR>')
  see(SCREEN, 'Pointer: %size_var')
  press(':checkhealth spirv-analyzer<CR>')
  see(SCREEN, 'SPIR-V grammar')
  see(SCREEN, 'tour.spvasm: the target is vulkan1.2')
end

function scenarios.long_buffer()
  press(':edit long.spvasm<CR>')
  see(SCREEN, '%area = OpIMul %uint %size %size = 16')
  assert(lua('return #vim.lsp.inlay_hint.get({ bufnr = 0 })') < 500)
  local UNUSED_SUM = [[
    local line = vim.fn.search('^%n3000 =', 'nw') - 1
    return 'unused ' .. #vim.diagnostic.get(0, { lnum = line })
  ]]
  press('G')
  see(UNUSED_SUM, 'unused 1')
  press('gg')
  see(UNUSED_SUM, 'unused 0')
  press('G')
  see(UNUSED_SUM, 'unused 1')
  see(SCREEN, '%n3000 = OpIAdd %uint %n2999 %uint_2 = 6000')
  see(token_at('%n3000 ='), 'variable')
  assert(lua(token_at('%n1500 =')) == 'nil')
  see(SCREEN, '1 block, 4 instructions')

  press(':split<CR>/%uint_4 = <CR>$r5')
  see(SCREEN, '%area = OpIMul %uint %size %size = 25')
  see(SCREEN, '%n3000 = OpIAdd %uint %n2999 %uint_2 = 6000')
  see(token_at('%uint_4 ='), 'enumMember')
  see(token_at('%last ='), 'function')
  assert(lua(token_at('%n1500 =')) == 'nil')
end

function scenarios.underlines_follow_the_window()
  local UNDERLINES = [[
    local lines = {}
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if mark[4].hl_group == 'DiagnosticUnderlineError' then
        lines[#lines + 1] = vim.fn.getline(mark[2] + 1):match('%%no_%a+')
      end
    end
    local errors = vim.diagnostic.count(0)[vim.diagnostic.severity.ERROR]
    return ('%s of %s.'):format(table.concat(lines, ' '), errors)
  ]]
  press(':edit long.spvasm<CR>:%s/%n1 %uint_2/%n1 %no_top/ | %s/%n2999 %uint_2/%n2999 %no_end/<CR>')
  see(UNDERLINES, '%no_end of 2.')
  assert(not lua(UNDERLINES):find('top'))
  press('gg')
  see(UNDERLINES, '%no_top of 2.')
  press(':/^%n9 =/,/^%n1900 =/s/\\n/ /<CR>gg')
  see(UNDERLINES, '%no_top %no_end of 2.')
end

function scenarios.lent_lines_are_the_buffers()
  press(':edit tour.spvasm<CR>')
  see(SCREEN, '= 16')
  lua([[
    local edits = {
      'normal! x', 'normal! 3dd', 'normal! yyp', 'normal! 3J', 'normal! Onew', 'normal! Go',
      'normal! 4>>', 'move 0', 'move $', '%s/ = /\\r/', '%s/uint/int/', 'global/Type/delete',
      '%delete', 'sort', 'undo', 'undo', 'undo', 'redo', 'edit!', 'read tour.spvasm',
    }
    local buffer, lend = vim.api.nvim_get_current_buf(), require('spirv-analyzer.lines').lend
    local read = vim.api.nvim_buf_get_lines
    math.randomseed(1)
    for _ = 1, 300 do
      for _ = 1, math.random(0, 3) do
        vim.fn.cursor(math.random(vim.fn.line('$')), 1)
        vim.cmd('let &undolevels = &undolevels | silent! ' .. edits[math.random(#edits)])
      end
      lend(buffer, function()
        local lent = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
        assert(vim.deep_equal(lent, read(buffer, 0, -1, true)))
        lent[1] = 'changed by the borrower'
      end)
    end
    assert(not pcall(lend, buffer, error) and vim.api.nvim_buf_get_lines == read)
  ]])
end

-- The window is drawn again between the server's request and the new hints.
function scenarios.refreshed_hints_replace_the_old()
  press(':edit tour.spvasm<CR>')
  see(SCREEN, '= 16')
  lua([[
    local client = vim.lsp.get_clients()[1]
    local request = client.request
    function client.request(...)
      vim.cmd('redraw!')
      return request(...)
    end
    client.settings = { ['spirv-analyzer'] = { hints = { operandNames = true } } }
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  ]])
  see(SCREEN, 'Pointer: %size_var')
end

function scenarios.hints_stand_apart()
  press(':edit module.spv<CR>')
  see(SCREEN, '%31:6 │ = 42')
end

function scenarios.missing_program()
  lua([[vim.lsp.config('spirv_analyzer', { cmd = { '/nonexistent/analyzer' } })]])
  press(':edit tour.spvasm<CR>')
  see(MESSAGES, 'Cannot find the program /nonexistent/analyzer')
end

return scenarios
