# USD per million tokens, from Anthropic's pricing and model pages as of October 2026.
# A model takes the price of the longest name here that its own starts with.
models:
  claude-fable-5-1: {input: 10, output: 50, cache_read: 0.25}
  claude-fable-5: {input: 10, output: 50}
  claude-mythos-5-1: {input: 10, output: 50, cache_read: 0.25}
  claude-mythos-5: {input: 10, output: 50}
  claude-opus-5-5: {input: 4, output: 20, cache_read: 0.2}
  claude-opus-5: {input: 5, output: 25}
  claude-opus-4-8: {input: 5, output: 25}
  claude-opus-4-7: {input: 5, output: 25}
  claude-opus-4-6: {input: 5, output: 25}
  claude-opus-4-5: {input: 5, output: 25}
  claude-opus-4: {input: 15, output: 75}
  claude-sonnet-5: {input: 2, output: 10}
  claude-sonnet-4: {input: 3, output: 15}
  claude-haiku-5-5: {input: 0.5, output: 2.5}  # its price for long prompts; short ones cost a fifth
  claude-haiku-4-5: {input: 1, output: 5}
  default: {input: 10, output: 50}  # the dearest current model, so that a cap stops early rather than late
