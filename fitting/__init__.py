"""The scripts that fit the weights in models/."""
