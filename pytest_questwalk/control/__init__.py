"""The control plane: tasks, the freeze, kill switches, the overseer and the audit of roles."""
