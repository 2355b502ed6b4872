"""The compiled engine: the usual models trained and run with numba, on one core and without torch.

It computes what the models of mdw.models compute, with the backward passes written out. Read it
in this order:

    messages.py      each kind of layer as one weighted sum over neighbours
    colours.py       why nodes of one colour can share one row
    batches.py       a batch as rows
    convolutions.py  a layer's first half, forward and backward, as a few calls of kernels
    endings.py       its second half
    readout.py       from the layers' states to the outputs, and back
    model.py         all of it together
    learner.py       what the training loop calls; networks.py, for nodes and links
    fitted.py        what predicts and traces afterwards
    kernels/         the arithmetic
"""
