# What a search has found, as outputs and front ends read it.
