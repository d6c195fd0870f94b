"""Tracing one view of a scene."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeline.arrays import Floats, Pixels
from gazeline.synthesis.lashes import LASH_WIDTH_MM
from gazeline.synthesis.lighting import Lighting
from gazeline.synthesis.scene import EYE_GRID_SHAPE, EYE_GRID_STEP_MM, Scene
from gazeline.synthesis.shading import look_up, normalized

_LID_OVER_CORNEA_MM = 2.5
"""Real lids ride over the cornea. The mesh does not, so skin this close behind it counts as in front."""


@dataclass(frozen=True)
class View:
    """A pinhole in the head model's frame."""

    origin_mm: Floats
    ray_of_pixel: Floats
    """3x3: (x, y, 1) to a direction."""
    width_px: int
    height_px: int

    def denser(self, samples: int) -> "View":
        """The same picture with `samples` times as many pixels each way."""
        offset = (1 / samples - 1) / 2
        finer = np.array([[1 / samples, 0, offset], [0, 1 / samples, offset], [0, 0, 1]])
        return View(
            self.origin_mm, self.ray_of_pixel @ finer, self.width_px * samples, self.height_px * samples
        )

    def project_px(self, points_mm: Floats) -> Floats:
        """(..., 2) pixels of (..., 3) points."""
        homogeneous = (points_mm - self.origin_mm) @ np.linalg.inv(self.ray_of_pixel).T
        pixels: Floats = homogeneous[..., :2] / homogeneous[..., 2:]
        return pixels

    def rays(self) -> Floats:
        """(pixels, 3) unit directions, row by row."""
        x_step, y_step, corner = self.ray_of_pixel.T.astype(np.float32)
        columns = np.arange(self.width_px, dtype=np.float32)[:, None] * x_step + corner
        rows = np.arange(self.height_px, dtype=np.float32)[:, None, None] * y_step
        return normalized((rows + columns).reshape(-1, 3))


def render(scene: Scene, view: View, lighting: Lighting, background: Floats, samples: int) -> Floats:
    """(height, width, 3) linear RGB over a background of that shape, from `samples` squared rays a pixel."""
    dense = view.denser(samples)
    origin_mm, straight_rays = dense.origin_mm.astype(np.float32), dense.rays()
    glasses = scene.person.glasses
    rays = glasses.bend(origin_mm, straight_rays) if glasses else straight_rays
    # Starting near the face keeps single-precision hits exact enough.
    skipped_mm = max(float(np.linalg.norm(origin_mm)) - 260, 0)
    hits = scene.tracer.run(origin_mm + skipped_mm * rays, rays, output=1)
    on_skin = hits["primID"] >= 0
    skin_distance_mm = np.where(on_skin, hits["tfar"] + skipped_mm, np.float32(np.inf))
    light = np.hstack([scene.transfer @ lighting.fan_rgb(), scene.reached @ lighting.lamp_spread()])
    skin_light, eye_lights = np.split(light, [len(scene.vertices_mm)])

    size_px = (dense.width_px, dense.height_px)
    radiance = cv2.resize(background, size_px, interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    for eyeball, eye_light in zip(scene.eyeballs, eye_lights.reshape(2, *EYE_GRID_SHAPE, -1), strict=True):
        white_mm, cornea_mm = eyeball.distances_mm(origin_mm, rays)
        seen = np.flatnonzero(
            (white_mm < skin_distance_mm) | (cornea_mm + _LID_OVER_CORNEA_MM < skin_distance_mm)
        )
        if len(seen):
            points_mm = origin_mm + np.minimum(white_mm[seen], cornea_mm[seen])[:, None] * rays[seen]
            cells = (points_mm - eyeball.socket.globe_centre_mm) / EYE_GRID_STEP_MM
            x_cell, y_cell = cells[:, 0] + EYE_GRID_SHAPE[1] // 2, cells[:, 1] + EYE_GRID_SHAPE[0] // 2
            falling = np.hstack(
                [look_up(np.ascontiguousarray(part), x_cell, y_cell) for part in np.dsplit(eye_light, [3])]
            )
            radiance[seen] = eyeball.shade(points_mm, rays[seen], falling, lighting)
            on_skin[seen] = False
    skin = np.flatnonzero(on_skin)
    corners = scene.triangles.take(hits["primID"][skin], axis=0)
    u, v = hits["u"][skin], hits["v"][skin]
    towards_camera = normalized(origin_mm[None])[0]
    radiance[skin] = _shade_skin(
        scene, corners, np.stack([1 - u - v, u, v], axis=1), skin_light, lighting, towards_camera
    )
    radiance *= _lash_transparency(scene, dense).reshape(-1, 1)
    if glasses:
        radiance = glasses.cover(radiance, origin_mm, straight_rays, lighting)
    picture = radiance.reshape(dense.height_px, dense.width_px, 3)
    return cv2.resize(picture, (view.width_px, view.height_px), interpolation=cv2.INTER_AREA)


def _shade_skin(
    scene: Scene, corners: Floats, shares: Floats, light: Floats, lighting: Lighting, towards_camera: Floats
) -> Floats:
    halfway = normalized(lighting.lamp_directions + towards_camera)
    highlights = np.exp(22 * (scene.normals @ halfway.T - 1)) * light[:, 3:]
    at_vertices = np.hstack([scene.unfolded_mm, light[:, :3], highlights @ lighting.lamp_rgb])
    at_hits = np.einsum("nc,nca->na", shares, at_vertices.take(corners, axis=0))
    albedo, gloss = scene.person.skin.albedo_and_gloss(at_hits[:, :2])
    radiance: Floats = albedo * at_hits[:, 2:5] + gloss[:, None] * at_hits[:, 5:]
    return radiance


def _lash_transparency(scene: Scene, view: View) -> Floats:
    """Lashes are far thinner than a pixel, so rays would miss them; they are drawn as faint lines."""
    curves_px = view.project_px(scene.lashes_mm)
    in_picture = ((curves_px[:, 1] > -8) & (curves_px[:, 1] < (view.width_px + 8, view.height_px + 8))).all(
        axis=1
    )
    middles_mm = scene.lashes_mm[in_picture, 2]
    curves_px = curves_px[in_picture][~scene.blocked(middles_mm, view.origin_mm - middles_mm)]
    pixel_mm = np.linalg.norm(view.ray_of_pixel[:, 0]) * np.linalg.norm(
        view.origin_mm - scene.person.origin_mm
    )
    layers = np.zeros((view.height_px, view.width_px), np.float32)
    # Each batch darkens what the last one left, and the last stops short because lashes taper.
    for batch, points in enumerate((4, 3, 4, 3)):
        ink = np.zeros(layers.shape, np.uint8)
        cv2.polylines(
            ink, list((curves_px[batch::4, :points] * 16).astype(np.int32)), False, (255,), 1, cv2.LINE_AA, 4
        )
        layers += ink
    transparency: Floats = np.exp(layers * np.float32(-0.9 * LASH_WIDTH_MM / pixel_mm / 255))
    return transparency


def develop(radiance: Floats, exposure: float) -> Pixels:
    """8-bit display values of linear light."""
    return np.rint(255 * np.clip(radiance * exposure, 0, 1) ** (1 / 2.2)).astype(np.uint8)
