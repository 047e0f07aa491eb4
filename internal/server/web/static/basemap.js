// @ts-check
// A map with nothing on it but tiles or, where none are configured, the outlines of countries.

import { make, say } from "./dom.js";

/** @typedef {{feature(topology: object, part: object): GeoJSON.FeatureCollection<GeoJSON.Polygon | GeoJSON.MultiPolygon>}} TopoJSON */

/** @param {HTMLElement} element */
export function baseMap(element) {
  const { tiles, attribution = "" } = element.dataset;
  // Tiles are sharp only at whole steps.
  const map = L.map(element, { zoomControl: false, minZoom: 0, maxZoom: 18, zoomSnap: tiles ? 1 : 0.5, worldCopyJump: true });
  L.control.zoom({ zoomInTitle: say("Zoom in"), zoomOutTitle: say("Zoom out") }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  map.attributionControl.setPrefix("Leaflet");
  // Leaflet takes a credit as markup.
  if (tiles) L.tileLayer(tiles, { attribution: make("span", "", attribution).innerHTML }).addTo(map);
  else void drawOutlines(map);
  new ResizeObserver(() => map.invalidateSize({ debounceMoveend: true })).observe(element);
  return map;
}

/** @param {L.Map} map */
async function drawOutlines(map) {
  const response = await fetch(new URL("lib/world-atlas/countries-50m.json", import.meta.url)).catch(() => undefined);
  const { topojson } = /** @type {Window & {topojson?: TopoJSON}} */ (window);
  const world = await response?.json().catch(() => undefined);
  if (!world || !topojson) return; // the places show without them
  const rings = topojson.feature(world, world.objects.countries).features
    .flatMap(({ geometry }) => (geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat()))
    .map(unwrap);
  map.createPane("land").style.zIndex = "200";
  // The world repeats to the east and the west.
  for (const shift of [-360, 0, 360]) {
    const shifted = rings.map((ring) => ring.map(({ lat, lng }) => L.latLng(lat, lng + shift)));
    L.polygon(shifted, { pane: "land", className: "land", interactive: false, attribution: "Natural Earth" }).addTo(map);
  }
}

/**
 * Keeps a ring that crosses the date line from jumping to the other side of the map.
 * @param {GeoJSON.Position[]} ring
 */
function unwrap(ring) {
  let last = ring[0][0];
  const points = ring.map(([lng, lat]) => {
    last = lng + 360 * Math.round((last - lng) / 360);
    return L.latLng(lat, last);
  });
  const aroundThePole = Math.abs(last - ring[0][0]) > 180;
  return aroundThePole ? [...points, L.latLng(-90, last), L.latLng(-90, ring[0][0])] : points;
}

/**
 * @param {string | null | undefined} text latitude and longitude, with a comma between
 * @returns {L.LatLng | undefined}
 */
export function parsePlace(text) {
  const [lat, lng] = (text ?? "").split(",").map(parseFloat);
  return Math.abs(lat) <= 90 && Math.abs(lng) <= 180 ? L.latLng(lat, lng) : undefined;
}

/** @param {L.LatLng} at */
export function selectedMarker(at) {
  const icon = L.divIcon({ className: "selected", iconSize: [24, 24], iconAnchor: [12, 29] });
  return L.marker(at, { icon, interactive: false, keyboard: false, zIndexOffset: 1000 });
}
