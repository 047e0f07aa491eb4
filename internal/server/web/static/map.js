// @ts-check
// The map of a record, or of a search. The server gathers the places into clusters, so the size of the table does not matter here.

import { baseMap, parsePlace, selectedMarker } from "./basemap.js";
import { around, find, make, say } from "./dom.js";
import { amend, refresh } from "./live.js";
import { select, selectedRow } from "./rows.js";

/** @typedef {{at: L.LatLngTuple, bounds: [L.LatLngTuple, L.LatLngTuple], rows: number, key?: string, name?: string}} Place */

const element = find("#map", HTMLElement);
const map = baseMap(element);
/** Outlines show nothing of a street. */
const closeUp = element.dataset.tiles ? 14 : 8;
const cellPixels = 64;
const language = document.documentElement.lang;
const passedOver = L.layerGroup().addTo(map);
/** @type {Map<string, L.Marker>} */
const markers = new Map();
const selection = L.layerGroup().addTo(map);
const fault = make("p", "notice bad");

/** @type {AbortController | undefined} */
let underWay;
let drawnQuery = "";
/** The key of a record that was picked on the map, until the table shows it. */
let awaited = "";

/** Gives the search that the table shows, without the centre unless that decides which rows match. */
function query() {
  const params = new URLSearchParams(find("#rows table", HTMLElement).dataset.query);
  if (!params.has("f._distance") && !params.has("to._distance")) params.delete("near");
  return params;
}

/**
 * @param {URLSearchParams} search
 * @param {number[]} area south, west, north and east
 * @param {number} cell
 * @param {AbortSignal} [signal]
 * @returns {Promise<Place[]>}
 */
async function fetchPlaces(search, area, cell, signal) {
  if (document.querySelector(".chips .bad")) return []; // the page says what is wrong with the search
  const url = `${element.dataset.table}/places?${search}&area=${area}&cell=${cell}`;
  const response = await fetch(url, { signal, headers: { Accept: "application/json" } });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

/** Draws the places that match, and in grey those that do not. */
async function draw() {
  underWay?.abort();
  const { signal } = (underWay = new AbortController());
  const search = query();
  drawnQuery = String(search);
  const everything = new URLSearchParams([...search].filter(([name]) => name === "as_of"));
  const bounds = map.getBounds().pad(0.1);
  const area = [bounds.getSouth(), bounds.getWest(), bounds.getNorth(), bounds.getEast()];
  const cell = (360 * cellPixels) / 2 ** (map.getZoom() + 8);
  element.ariaBusy = "true";
  try {
    const [matching, all] = await Promise.all([
      fetchPlaces(search, area, cell, signal),
      String(everything) === drawnQuery ? [] : fetchPlaces(everything, area, cell / 3, signal),
    ]);
    showPassedOver(all, matching);
    showMarkers(merged(matching));
    fault.remove();
  } catch (error) {
    if (signal.aborted) return;
    showPassedOver([], []);
    showMarkers([]);
    fault.textContent = error instanceof Error && error.name === "Error" ? error.message : say("The server cannot be reached.");
    element.append(fault);
  }
  element.ariaBusy = null;
}

/**
 * Draws in grey the places that certainly have a row which does not match: those that reach out of every cluster of matches.
 * @param {Place[]} all
 * @param {Place[]} matching
 */
function showPassedOver(all, matching) {
  const matched = matching.map(({ bounds }) => L.latLngBounds(bounds));
  passedOver.clearLayers();
  for (const { at } of all.filter(({ bounds }) => !matched.some((area) => area.contains(bounds)))) {
    passedOver.addLayer(L.circleMarker(inView(at), { radius: 3.5, className: "passed-over", interactive: false }));
  }
}

/**
 * Gives a place in that copy of the world which is in view.
 * @param {L.LatLngExpression} place
 */
function inView(place) {
  const { lat, lng } = L.latLng(place);
  return L.latLng(lat, lng + 360 * Math.round((map.getCenter().lng - lng) / 360));
}

/** @param {Place} place */
function diameter({ rows }) {
  return rows === 1 ? 16 : Math.round(26 + 6 * Math.log10(rows));
}

/**
 * @param {Place} a
 * @param {Place} b
 */
function touch(a, b) {
  return map.project(a.at).distanceTo(map.project(b.at)) < (diameter(a) + diameter(b)) / 2 + 4;
}

/**
 * Joins clusters that would cover each other, as those on either side of a cell's edge may.
 * @param {Place[]} places
 */
function merged(places) {
  /** @type {Place[]} */
  const kept = [];
  for (const place of places.sort((a, b) => b.rows - a.rows)) {
    const near = kept.find((other) => touch(other, place));
    if (!near) {
      kept.push(place);
      continue;
    }
    const both = L.latLngBounds(near.bounds).extend(place.bounds);
    near.bounds = [[both.getSouth(), both.getWest()], [both.getNorth(), both.getEast()]];
    near.rows += place.rows;
  }
  return kept;
}

/**
 * Leaves the markers that are right already, as one of them may be under the pointer or have the focus.
 * @param {Place[]} places
 */
function showMarkers(places) {
  const wanted = new Map(places.map((place) => [JSON.stringify([place, inView(place.at)]), place]));
  for (const [id, marker] of markers) {
    if (wanted.has(id)) continue;
    if (marker.getElement() === document.activeElement) element.focus();
    marker.remove();
    markers.delete(id);
  }
  for (const [id, place] of wanted) {
    if (!markers.has(id)) markers.set(id, addMarker(place));
  }
}

/** @param {Place} place */
function addMarker(place) {
  const single = place.rows === 1;
  const count = place.rows.toLocaleString(language, place.rows < 10_000 ? {} : { notation: "compact", maximumSignificantDigits: 2 });
  const size = diameter(place);
  const icon = L.divIcon({ className: single ? "dot" : "cluster", iconSize: [size, size], html: make("span", "", single ? "" : count) });
  const name = single ? (place.name ?? "") : say("%s records", place.rows.toLocaleString(language));
  const marker = L.marker(inView(place.at), { icon, title: name, autoPanOnFocus: false });
  const choose = () => (single ? pick(place.key ?? "") : unfold(place));
  marker.on("click", choose).on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && choose());
  marker.addTo(map).getElement()?.setAttribute("aria-label", name);
  return marker;
}

/**
 * Zooms in on a cluster. One that would not come apart has its records listed instead, by sorting the table by distance from it.
 * @param {Place} place
 */
function unfold(place) {
  const bounds = L.latLngBounds(place.bounds.map(inView));
  if (map.getZoom() < map.getMaxZoom() && !bounds.getNorthEast().equals(bounds.getSouthWest())) {
    map.fitBounds(bounds, { padding: [40, 40] });
    return;
  }
  amend(new URLSearchParams({ sort: "_distance", order: "asc", page: "1" }));
  centreOn(bounds.getCenter().wrap(), map.getZoom());
  find("#rows", HTMLElement).scrollTop = 0;
}

/**
 * Counts distances from exactly this place, which the map by itself would round to a pixel.
 * @param {L.LatLng} place
 * @param {number} zoom
 */
function centreOn(place, zoom) {
  amend(new URLSearchParams({ near: `${place.lat},${place.lng}` }));
  map.setView(place, zoom, { animate: false });
  void refresh();
}

/** @param {string} key */
function pick(key) {
  const row = /** @type {HTMLElement | null} */ (document.querySelector(`#rows tr[data-key="${CSS.escape(key)}"]`));
  awaited = row ? "" : key;
  if (row) {
    select(row);
    row.querySelector("a")?.focus();
  } else {
    amend(new URLSearchParams(key));
    void refresh();
  }
}

function markSelection() {
  const place = parsePlace(selectedRow()?.dataset.place);
  selection.clearLayers();
  if (place) selection.addLayer(selectedMarker(inView(place)));
  return place;
}

async function fit() {
  const places = await fetchPlaces(query(), [-90, -180, 90, 180], 30).catch(() => []);
  if (places.length === 0) map.setView([30, 0], 1, { animate: false });
  else map.fitBounds(L.latLngBounds(places.flatMap((place) => place.bounds)), { padding: [30, 30], maxZoom: closeUp + 2, animate: false });
}

/** Moves the map to where the address says, and reports whether that says anything. */
function followAddress() {
  const params = new URLSearchParams(location.search);
  const centre = parsePlace(params.get("near"));
  const zoom = parseFloat(params.get("zoom") ?? "");
  if (centre) map.setView(centre, Number.isNaN(zoom) ? closeUp : zoom, { animate: false });
  return Boolean(centre);
}

/** Writes the map's view to the address. The table's distances follow. */
function tellAddress() {
  const { lat, lng } = map.wrapLatLng(map.getCenter());
  const centre = L.latLng(Number(Math.max(-90, Math.min(90, lat)).toFixed(6)), Number(lng.toFixed(6)));
  const known = parsePlace(new URLSearchParams(location.search).get("near"));
  // The map's centre is only as exact as a pixel.
  if (!known || map.project(known).distanceTo(map.project(centre)) > 2) {
    amend(new URLSearchParams({ near: `${centre.lat},${centre.lng}` }));
    void refresh();
  }
  amend(new URLSearchParams({ zoom: String(map.getZoom()) }));
}

function addFitButton() {
  const button = make("button", "fit");
  button.title = button.ariaLabel = say("Show all results");
  button.addEventListener("click", fit);
  L.DomEvent.disableClickPropagation(button);
  Object.assign(new L.Control({ position: "topleft" }), { onAdd: () => make("div", "leaflet-bar", button) }).addTo(map);
}

function addDivider() {
  const divider = find("#divider", HTMLElement);
  const workspace = find(".workspace", HTMLElement);
  /** @param {number} percent */
  const share = (percent) => {
    divider.ariaValueNow = String(Math.min(Math.max(percent, Number(divider.ariaValueMin)), Number(divider.ariaValueMax)));
    workspace.style.setProperty("--map-share", divider.ariaValueNow);
  };
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", (event) => {
    const { right, width } = workspace.getBoundingClientRect();
    if (divider.hasPointerCapture(event.pointerId)) share((100 * (right - event.clientX)) / width);
  });
  divider.addEventListener("keydown", ({ key }) => share(Number(divider.ariaValueNow) + ({ ArrowLeft: 3, ArrowRight: -3 }[key] ?? 0)));
}

async function followSearch() {
  addFitButton();
  addDivider();
  if (!followAddress()) await fit();
  const moved = () => {
    tellAddress();
    markSelection();
    void draw();
  };
  map.on("moveend", moved);
  moved();
  document.addEventListener("swapped", (event) => {
    if (event instanceof CustomEvent && event.detail === "history") followAddress();
    tellAddress();
    markSelection();
    if (awaited && awaited === selectedRow()?.dataset.key) pick(awaited);
    if (String(query()) !== drawnQuery) void draw();
  });
  document.addEventListener("selected", () => {
    const place = markSelection();
    // Where the centre decides the rows, a move would take them from under the reader.
    if (place && !location.search.includes("_distance") && !map.getBounds().contains(inView(place))) map.panTo(inView(place));
  });
  document.addEventListener("click", ({ target }) => {
    const place = around(target, ".locate") && parsePlace(around(target, "tr")?.dataset.place);
    if (!place) return;
    centreOn(place, Math.max(map.getZoom(), closeUp));
    element.scrollIntoView({ block: "nearest" });
  });
}

const place = parsePlace(element.dataset.place);
if (place) {
  map.setView(place, element.dataset.tiles ? closeUp : 5).scrollWheelZoom.disable();
  selectedMarker(place).addTo(map);
} else {
  void followSearch();
}
