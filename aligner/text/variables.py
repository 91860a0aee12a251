"""The places in a text that software fills in."""

# {name}, {{ name }}, ${name}, $NAME, %s, %1$d and %(name)s. The keys in a memory's file depend on this.
PROGRAM_VARIABLE = (
    r"\$?\{\{?[^{}]{0,60}\}\}?|\$[A-Za-z_][A-Za-z0-9_]*"
    r"|%(?:[0-9]\$|\(\w{1,40}\))?[-+#]?[0-9.]{0,5}(?:l{0,2}|z)[sdifuxrc@](?![A-Za-z])"
)
