"""Benchmarks, fuzzers, the fault harness and release tools. The Makefile runs each."""
