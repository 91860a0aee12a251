"""What documents say beside their words: headings, clause numbers, links, codes and times."""
