"""What the architectures for moving signs share: clips as arrays, augmentation, non-signs, calibration."""
