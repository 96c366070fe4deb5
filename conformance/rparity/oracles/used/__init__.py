"""The things besides its code that an R function uses, each as it can be seen without R."""
