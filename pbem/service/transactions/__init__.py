"""How a change is made and stored: the unit of work, idempotency, batching, and the threads that do it."""
