export default {
  title: "Orchard",
  url: "https://example.com",
  baseUrl: "/orchard/",
  onBrokenLinks: "warn",
  presets: [["classic", { docs: { sidebarPath: "./sidebars.js" } }]],
  plugins: [
    [
      "@docusaurus/plugin-client-redirects",
      {
        redirects: [
          { from: "/docs/cutting", to: "/docs/care/pruning" },
        ],
      },
    ],
  ],
  themeConfig: {
    navbar: { items: [{ type: "doc", docId: "care/pruning", label: "Pruning" }] },
  },
};
