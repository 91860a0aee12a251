"""Fine-tuning a translation model on a corpus."""
