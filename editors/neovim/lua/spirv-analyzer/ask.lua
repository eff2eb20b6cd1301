--- Sends one of the server's own requests about a buffer, at the cursor of a window that shows it.
--- `on_answer` gets the result, or nil, the reason, and whether that is an error.
return function(buffer, method, parameters, on_answer)
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'spirv_analyzer' })[1]
  local window = vim.api.nvim_get_current_buf() == buffer and 0 or vim.fn.win_findbuf(buffer)[1]
  if not client or not window then
    on_answer(nil, 'no SPIR-V server is attached to this buffer', true)
    return
  end
  local place = vim.lsp.util.make_position_params(window, client.offset_encoding)
  client:request(method, vim.tbl_extend('force', place, parameters), function(err, result)
    if vim.api.nvim_buf_is_loaded(buffer) then
      on_answer(result, err and err.message or 'there is no SPIR-V here', err ~= nil)
    end
  end, buffer)
end
