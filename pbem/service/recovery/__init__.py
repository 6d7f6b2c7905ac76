"""Going on after a fault, a restore or damage to the database."""
