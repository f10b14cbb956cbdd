"""From a table of counts to a small Boltzmann machine with a proved error. The table is made up."""

from pathlib import Path
from tempfile import TemporaryDirectory

import symdbm

table = Path(__file__).with_name("lawn.csv")
built = symdbm.build("rbm", table, epsilon="1e-12")
print(built)

# Questions use the table's own names and labels, and every digit of an answer is proved.
event, given = {"Rain": "yes"}, {"Wet": "yes", "Season": "summer"}
print("P(rain | a wet lawn in summer)")
print("  in the table:  ", symdbm.read_target(table).distribution.probability(event, given))
print("  in the network:", built.network.probability(event, given, digits=5))

# The file holds exact weights and the claim. Checking it uses none of the code that built it.
with TemporaryDirectory() as folder:
    symdbm.save(built.network, file := Path(folder, "lawn.json"))
    print("the saved claim:", symdbm.check(file).verdict)
    print("a bound of 1e-20:", symdbm.check(file, epsilon="1e-20").verdict)
