"""The measurements that measure.py runs, each in an empty scratch folder."""
