"""Home's playground: real training, recorded epoch by epoch, that never enters the run store.

sample.py      the graphs and the fold that it trains on
recording.py   training, with a look at the model after every epoch
evidence.py    whether degree weights, fusion and depth help: stored, or from a quick look
recorder.py    the processes that train, and the results that everybody shares
wording.py     all of it in plain sentences
"""
