name: cbt
format: boundaries
