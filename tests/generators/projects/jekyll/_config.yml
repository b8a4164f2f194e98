url: https://example.com
baseurl: /orchard
plugins:
  - jekyll-relative-links
  - jekyll-redirect-from
