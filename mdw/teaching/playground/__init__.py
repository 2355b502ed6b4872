"""Home's playground: real training, recorded epoch by epoch, that never enters the run store.

sample.py      the graphs and the fold that it trains on
recording.py   training, with a look at the model after every epoch
evidence.py    whether degree weights, fusion and depth help, and the stored answers
quick_look.py  rough answers for other data
recorder.py    the processes that train, and the results that everybody shares
wording.py     all of it in plain sentences
"""
