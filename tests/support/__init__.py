"""What the black-box tests share: the program, an LSP client, reference tools and shaders."""
