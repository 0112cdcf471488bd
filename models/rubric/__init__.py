"""The scoring rubric of Marvaniya et al. 2018, section 3."""
