# Makes the warm-up run read a config, so that the code for that is compiled too.
exclude: [vendor]
