"""Times frozenpb beside its peers: `make bench`."""
