"""Which translation models there are, and running one."""
