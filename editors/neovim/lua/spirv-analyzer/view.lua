-- After every change Neovim asks for the hints, tokens and lenses of the whole buffer, and stalls
-- while it reads the answers. In a long buffer this asks only for the lines around each window, and
-- again when a window leaves them. Fading and underlining are limited likewise.
local lend_lines = require('spirv-analyzer.lines').lend

local M = {}

local LONG_BUFFER = 2000
local MARGIN = 200

local function concatenate(all, part)
  return vim.list_extend(all or {}, part)
end

--- A token's line counts from the token before it.
local function concatenate_tokens(all, part)
  all = all or { data = {} }
  for index = 1, part.data[1] and #all.data or 0, 5 do
    part.data[1] = part.data[1] - all.data[index]
  end
  vim.list_extend(all.data, part.data)
  return all
end

local HINTS = {
  method = 'textDocument/inlayHint',
  join = concatenate,
  refresh = function(_, buffer)
    require('spirv-analyzer.hints').refresh(buffer)
  end,
}
local TOKENS = {
  method = 'textDocument/semanticTokens/range',
  join = concatenate_tokens,
  refresh = function(client)
    vim.lsp.handlers['workspace/semanticTokens/refresh'](nil, nil, { client_id = client.id })
  end,
}
local LENSES = {
  method = 'spirv/codeLensRange',
  join = concatenate,
  refresh = function(_, buffer)
    local lenses, filter = vim.lsp.codelens, { bufnr = buffer }
    if not lenses.enable then
      lenses.refresh(filter)
    elseif lenses.is_enabled(filter) then
      lenses.enable(false, filter)
      lenses.enable(true, filter)
    end
  end,
}
local FEATURES = {
  ['textDocument/inlayHint'] = HINTS,
  ['textDocument/semanticTokens/full'] = TOKENS,
  ['textDocument/semanticTokens/full/delta'] = TOKENS,
  ['textDocument/semanticTokens/range'] = TOKENS,
  ['textDocument/codeLens'] = LENSES,
}

--- The lines that the buffer's windows show, as sorted pairs: the first, from 0, and the end.
local function views(buffer, margin)
  local shown = vim.tbl_map(function(window)
    local first, last = vim.fn.line('w0', window), vim.fn.line('w$', window)
    return { math.max(first - 1 - margin, 0), last + margin }
  end, vim.fn.win_findbuf(buffer))
  table.sort(shown, function(a, b)
    return a[1] < b[1]
  end)
  local merged = {}
  for _, lines in ipairs(shown) do
    local above = merged[#merged]
    if above and lines[1] <= above[2] then
      above[2] = math.max(above[2], lines[2])
    else
      merged[#merged + 1] = lines
    end
  end
  return merged
end

local function covers(ranges, shown)
  return vim.iter(shown):all(function(lines)
    return vim.iter(ranges):any(function(range)
      return range[1] <= lines[1] and lines[2] <= range[2]
    end)
  end)
end

--- Asks for one range after the other, and answers as if it were the first request alone.
local function ask_for_ranges(send, feature, document, ranges, handler)
  local joined, first_context
  local function ask(index)
    local range = {
      start = { line = ranges[index][1], character = 0 },
      ['end'] = { line = ranges[index][2], character = 0 },
    }
    local parameters = { textDocument = document, range = range }
    return send(feature.method, parameters, function(err, part, context)
      first_context = first_context or context
      joined = part and feature.join(joined, part) or joined
      if err or index == #ranges then
        return handler(err, joined, first_context)
      end
      ask(index + 1)
    end)
  end
  return ask(1)
end

--- `asked` holds, by buffer and feature, the ranges of the last request.
local function follow_windows(client, asked)
  vim.api.nvim_create_autocmd({ 'WinScrolled', 'BufWinEnter' }, {
    callback = function()
      for buffer, features in pairs(asked) do
        local shown = client.attached_buffers[buffer] and views(buffer, 0) or {}
        for feature, ranges in pairs(features) do
          if not covers(ranges, shown) then
            features[feature] = nil
            feature.refresh(client, buffer)
          end
        end
      end
      return client:is_stopped()
    end,
  })
end

local function touches(ranges, first, last)
  for _, range in ipairs(ranges) do
    if first < range[2] and range[1] <= last then
      return true
    end
  end
  return false
end

--- By namespace and buffer, the ranges to underline in.
local underlined

--- Of all that Neovim draws for a diagnostic, the underline takes the longest.
local function limit_underlining(client, buffer, ranges)
  if not underlined then
    underlined = {}
    local handler = vim.diagnostic.handlers.underline
    local show = handler.show
    function handler.show(namespace, shown, diagnostics, ...)
      local limits = vim.tbl_get(underlined, namespace, shown)
      return show(namespace, shown, limits and vim.tbl_filter(function(diagnostic)
        return touches(limits, diagnostic.lnum, diagnostic.end_lnum)
      end, diagnostics) or diagnostics, ...)
    end
  end
  local namespace = vim.lsp.diagnostic.get_namespace(client.id)
  underlined[namespace] = underlined[namespace] or {}
  underlined[namespace][buffer] = ranges
end

--- Errors and warnings all pass, so that they can be counted and gone to.
local function limit_diagnostics(client, asked)
  local method = 'textDocument/publishDiagnostics'
  local handler = client.handlers[method]
  local published, feature = {}, {}
  local function show(err, result, context)
    return (handler or vim.lsp.handlers[method])(err, result, context)
  end

  function feature.refresh(_, buffer)
    local last = published[buffer]
    if not last or last.tick ~= vim.b[buffer].changedtick then
      return
    end
    local ranges = views(buffer, MARGIN)
    asked[buffer][feature] = ranges
    limit_underlining(client, buffer, ranges)
    local kept = vim.tbl_filter(function(diagnostic)
      return diagnostic.severity ~= vim.lsp.protocol.DiagnosticSeverity.Hint
        or touches(ranges, diagnostic.range.start.line, diagnostic.range['end'].line)
    end, last.result.diagnostics)
    local result = vim.tbl_extend('force', last.result, { diagnostics = kept })
    lend_lines(buffer, show, nil, result, last.context)
  end

  client.handlers = vim.tbl_extend('force', client.handlers, {
    [method] = function(err, result, context)
      local buffer = vim.iter(pairs(client.attached_buffers)):find(function(attached)
        return vim.uri_from_bufnr(attached) == result.uri
      end)
      if buffer and vim.api.nvim_buf_line_count(buffer) > LONG_BUFFER then
        published[buffer] = { result = result, context = context, tick = vim.b[buffer].changedtick }
        return feature.refresh(client, buffer)
      elseif buffer and published[buffer] then
        asked[buffer][feature], published[buffer] = nil, nil
        limit_underlining(client, buffer, nil)
      end
      for closed in pairs(published) do
        published[closed] = client.attached_buffers[closed] and published[closed]
      end
      return show(err, result, context)
    end,
  })
end

function M.limit(client)
  local request, asked = client.request, vim.defaulttable()
  follow_windows(client, asked)
  limit_diagnostics(client, asked)
  function client.request(self, method, parameters, handler, buffer)
    local feature = FEATURES[method]
    buffer = buffer == 0 and vim.api.nvim_get_current_buf() or buffer
    if not feature or not buffer or vim.api.nvim_buf_line_count(buffer) <= LONG_BUFFER then
      return request(self, method, parameters, handler, buffer)
    end
    local function send(name, range_parameters, on_answer)
      return request(self, name, range_parameters, on_answer, buffer)
    end
    local ranges = views(buffer, MARGIN)
    ranges[1] = ranges[1] or { 0, MARGIN }
    asked[buffer][feature] = ranges
    handler = handler or self.handlers[method] or vim.lsp.handlers[method]
    return ask_for_ranges(send, feature, parameters.textDocument, ranges, function(...)
      lend_lines(buffer, handler, ...)
    end)
  end
end

return M
