site_name: Orchard
site_url: https://example.com/orchard/
plugins:
  - redirects:
      redirect_maps:
        cutting.md: care/pruning.md
markdown_extensions:
  - pymdownx.snippets
nav:
  - index.md
  - Care:
      - Pruning: care/pruning.md
      - "care/watering.md"
