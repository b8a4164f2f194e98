export default {
  base: "/orchard/",
  ignoreDeadLinks: true,
  themeConfig: {
    nav: [{ text: "Pruning", link: "/care/pruning" }],
    sidebar: [{ text: "Care", base: "/care/", items: [{ text: "Watering", link: "watering" }] }],
  },
};
