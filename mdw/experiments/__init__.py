"""From a request to finished runs: specs and plans, the queue, and the workers."""
