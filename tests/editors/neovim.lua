-- Types into a real Neovim and reads its screen. Usage: nvim -l neovim.lua PLUGIN SCENARIO
-- test_neovim.py prepares the working folder, and judges the files that are left in it.
local plugin, scenario = unpack(arg)
local PATIENCE = 120000

local editor = vim.fn.jobstart({
  vim.v.progpath, '--clean', '--embed', '--headless', '-n',
  '--cmd', ('lua vim.opt.runtimepath:prepend(%q)'):format(plugin),
  '--cmd', 'set lines=100 columns=160',
}, { rpc = true })

local function lua(code)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, {})
end

local function press(keys)
  vim.rpcrequest(editor, 'nvim_input', keys)
end

-- What can be looked at, as code for the editor to run.
local SCREEN = [[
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
local POPUP = [[
  local window = vim.b.lsp_floating_preview
  return window and table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'), '\n') or ''
]]
local LINE = 'return vim.api.nvim_get_current_line()'
local MESSAGES = 'return vim.fn.execute("messages")'
local DIAGNOSTICS = 'return vim.inspect(vim.diagnostic.get(0))'

local function see(place, text)
  local seen
  local found = vim.wait(PATIENCE, function()
    seen = lua(place)
    return seen:find(text, 1, true) ~= nil
  end, 50)
  assert(found, ('never saw %q in:\n%s\nMessages:%s'):format(text, seen, lua(MESSAGES)))
end

local function choose(title)
  lua(([[
    vim.ui.select = function(items, options, on_choice)
      on_choice(vim.iter(items):find(function(item)
        return options.format_item(item):find(%q, 1, true)
      end))
    end
  ]]):format(title))
end

local function run_lens(line, title)
  see(SCREEN, title)
  choose(title)
  press('/' .. line .. '<CR>:lua vim.lsp.codelens.run()<CR>')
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
  press('G')
  see(SCREEN, '%n3000 = OpIAdd %uint %n2999 %uint_2 = 6000')
end

function scenarios.missing_program()
  lua([[vim.lsp.config('spirv_analyzer', { cmd = { '/nonexistent/analyzer' } })]])
  press(':edit tour.spvasm<CR>')
  see(MESSAGES, 'Cannot find the program /nonexistent/analyzer')
end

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

scenarios[scenario]()
vim.fn.jobstop(editor)
