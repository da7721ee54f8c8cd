"""Times RuleClassifier.fit beside get_dummies and a scikit-learn tree.

    python3 tests/bench/estimator.py FILE.csv LABEL

Both start from the same DataFrame. The package must be installed.
"""

import sys
import time
import timeit

import pandas
from sklearn.tree import DecisionTreeClassifier

from sqlite_vs import RuleClassifier

X = pandas.read_csv(sys.argv[1])
y = X.pop(sys.argv[2])
rules, tree = (
    min(timeit.repeat(fit, timer=time.process_time, number=1, repeat=7))
    for fit in (
        lambda: RuleClassifier().fit(X, y),
        lambda: DecisionTreeClassifier().fit(pandas.get_dummies(X), y),
    )
)
print(f"rules {rules:.3f} s, tree {tree:.3f} s: {tree / rules:.1f}x as fast")
