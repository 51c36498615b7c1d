"""Follow tutorials in a sandbox, as a learner would, and say which line is broken.

Each package here is one part of the product. The single modules beside them belong to no part: they are the bottom
layers, which several parts need and which may import none of them. Each is the only place that does its job.

    errors, settings                             what users are told, and what they set
    files, outputs, git                          reading users' files, and writing without losing any
    frontmatter, rules_file, yaml_loader, dates  what authors write in YAML
    markup, actions                              other people's text in Markdown, and in GitHub's logs
    garbage                                      when Python's collector runs
    retry                                        trying a request again
"""
