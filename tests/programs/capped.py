"""What the programs in this folder share. Importing it caps the process."""

import resource

from sample.modern_fpb import Tree

resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (240, 240))

MEBIBYTE = 2**20


def resident():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * resource.getpagesize()


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def nested(depth, tree=None):
    tree = tree or Tree()
    for _ in range(depth):
        tree = Tree(left=tree)
    return tree
