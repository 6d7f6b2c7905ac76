"""Recognise what a machine wrote: bounces, automatic replies and banners."""
