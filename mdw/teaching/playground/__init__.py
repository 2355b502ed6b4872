"""Home's playground: one real fold, recorded epoch by epoch, that never enters the run store.

sample.py      the graphs and the fold that it trains on
recording.py   training, with a look at the model after every epoch
recorder.py    the process that does so, and the recordings that everybody shares
"""
