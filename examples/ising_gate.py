"""A full adder as an Ising model, whose likely states are the rows of its truth table."""

import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import symdbm

# The fit keeps the spins few, and a loose bound keeps the couplings small, as hardware needs.
built = symdbm.build("rbm", Path(__file__).with_name("adder.csv"), epsilon="1e-3")
print(built)
network = built.network
with TemporaryDirectory() as folder:
    exported = symdbm.export(network, "ising", file := Path(folder, "adder.json"))
    model = json.loads(file.read_text())  # dimod.BQM.from_serializable(model) takes this as it is
print("for the rounded numbers,", exported.result)
h, J = model["h"], model["J"]
print(f"{len(h)} spins, {len(J)} couplings, the largest {max(abs(value) for _, _, value in J):.2f}")

# Stand in for the hardware: the Boltzmann distribution at temperature 1, from h and J alone.
spins = np.array(list(product([-1, 1], repeat=len(h))))
energy = spins @ h + sum(value * spins[:, i] * spins[:, j] for i, j, value in J)
weights = np.exp(energy.min() - energy).reshape(2**5, -1).sum(axis=1)  # the first five spins are visible

print("a b carry_in -> sum carry_out")
for inputs, row in enumerate(weights.reshape(8, 4)):
    a, b, carry = f"{inputs:03b}"
    total, out = f"{row.argmax():02b}"
    print(f"{a} {b} {carry} -> {total} {out} with probability {row.max() / row.sum():.4f}")
