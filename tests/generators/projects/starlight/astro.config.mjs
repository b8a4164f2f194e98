import starlight from "@astrojs/starlight";

export default {
  site: "https://example.com",
  base: "/orchard",
  redirects: {
    "/cutting": "/orchard/care/pruning/",
  },
  integrations: [
    starlight({
      title: "Orchard",
      sidebar: ["care/pruning", { label: "Watering", link: "/care/watering/" }],
    }),
  ],
};
