"""An eyeball of real size, traced as spheres: a globe, a refracting cornea and the tissue beside them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gazeline.arrays import Floats
from gazeline.geometry.angles import angles_from_direction, rotation_from_angles
from gazeline.synthesis.lighting import Lighting
from gazeline.synthesis.shading import dot, look_up, mix, normalized, ramp, smooth_noise, sphere_distance

CORNEA_INDEX = 1.376
TISSUE_RGB = np.array([0.42, 0.21, 0.18], np.float32)
_TEXTURE_PX_PER_MM = 5
_TEXTURE_PX = 140


@dataclass(frozen=True)
class EyeTraits:
    """What a person's two eyes share."""

    globe_radius_mm: float
    cornea_radius_mm: float
    iris_radius_mm: float
    limbus_blur_mm: float
    limbal_ring: float
    lid_shadow: float
    """How much lashes and lids darken the eye beyond what the mesh alone does."""
    pupil_nasal_up_mm: Floats
    visual_axis_up_nasal_deg: Floats
    """How far the line of sight lies from the optical axis."""
    iris_rgb: Floats
    sclera_rgb: Floats
    texture: Floats
    """The front view of iris fibres, and of veins."""


def random_eye_traits(rng: np.random.Generator) -> EyeTraits:
    """Sizes follow adult averages: a 24 mm globe, a 7.8 mm corneal radius and a 12 mm iris."""
    fibres = cv2.resize(rng.standard_normal((70, 6), np.float32), (64, 256))
    centre_px = (_TEXTURE_PX / 2, _TEXTURE_PX / 2)
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
    iris = cv2.warpPolar(fibres, (_TEXTURE_PX, _TEXTURE_PX), centre_px, 7 * _TEXTURE_PX_PER_MM, flags)
    veins = np.exp(-8 * np.abs(smooth_noise(rng, _TEXTURE_PX, _TEXTURE_PX, 12))) * rng.uniform(0, 0.6)
    if rng.random() < 0.62:
        iris_rgb = np.array([1, 0.5, 0.25]) * np.exp(rng.uniform(np.log(0.012), np.log(0.11)))
    else:
        iris_rgb = np.array([rng.uniform(0.6, 1), 1, rng.uniform(0.55, 1.3)]) * rng.uniform(0.04, 0.17)
    return EyeTraits(
        globe_radius_mm=rng.normal(12, 0.35),
        cornea_radius_mm=rng.normal(7.8, 0.2),
        iris_radius_mm=float(np.clip(rng.normal(6, 0.28), 5.2, 6.8)),
        limbus_blur_mm=rng.uniform(0.35, 0.9),
        lid_shadow=rng.uniform(0.2, 1.4),
        limbal_ring=rng.uniform(0.1, 0.75),
        pupil_nasal_up_mm=rng.normal((0.2, 0.1), 0.1),
        visual_axis_up_nasal_deg=rng.normal((1.5, 5), (1, 1.5)),
        iris_rgb=iris_rgb.astype(np.float32),
        sclera_rgb=(rng.uniform(0.3, 0.68) * rng.uniform((0.95, 0.86, 0.74), (1, 0.96, 0.96))).astype(
            np.float32
        ),
        texture=np.dstack([iris * rng.uniform(0.1, 0.35), veins]).astype(np.float32),
    )


@dataclass(frozen=True)
class Socket:
    """Where an eye sits in its head."""

    outward: float
    globe_centre_mm: Floats
    globe_radius_mm: float
    tissue_radius_mm: float
    tissue_setback_mm: float
    """The kit's eye openings fit a 30 mm ball. Set back this far, it fills the corners beside the globe."""
    pivot_behind_mm: Floats
    """How far behind its centre the globe turns, for sideways and for vertical looks."""

    def looking(self, gaze: Floats) -> "Socket":
        """The globe slides: it pivots about 14.5 mm behind the cornea sideways, and 12.5 vertically."""
        slide_mm = np.append(self.pivot_behind_mm * gaze[:2], 0).astype(np.float32)
        return replace(self, globe_centre_mm=self.globe_centre_mm + slide_mm)

    @property
    def tissue_centre_mm(self) -> Floats:
        """The centre of the ball that fills the corners."""
        depth_mm = self.tissue_radius_mm - self.globe_radius_mm + self.tissue_setback_mm
        return self.globe_centre_mm + np.array([0, 0, depth_mm], np.float32)

    def surface_z_mm(self, places_mm: Floats) -> Floats:
        """The depth of the surface that the lids rest on, at (n, 2) places."""
        globe = front_z_mm(places_mm, self.globe_centre_mm, self.globe_radius_mm)
        nearer: Floats = np.minimum(
            globe, front_z_mm(places_mm, self.tissue_centre_mm, self.tissue_radius_mm)
        )
        return nearer


def front_z_mm(places_mm: Floats, centre_mm: Floats, radius_mm: float) -> Floats:
    """The depth of a ball's front at (n, 2) places, level beyond its rim."""
    off_axis_squared = ((places_mm - centre_mm[:2]) ** 2).sum(axis=1)
    depth_mm: Floats = centre_mm[2] - np.sqrt(np.maximum(radius_mm**2 - off_axis_squared, 0.1 * radius_mm**2))
    return depth_mm


class Eyeball:
    """One eye whose visual axis points along `gaze`, in the head's frame."""

    def __init__(self, traits: EyeTraits, socket: Socket, gaze: Floats, pupil_radius_mm: float) -> None:
        self.traits, self.socket, self.pupil_radius_mm = traits, socket, pupil_radius_mm
        up_rad, nasal_rad = np.radians(traits.visual_axis_up_nasal_deg)
        optical_from_visual = rotation_from_angles(np.array([-up_rad, -socket.outward * nasal_rad]))
        self.axes = (rotation_from_angles(angles_from_direction(gaze)) @ optical_from_visual).astype(
            np.float32
        )
        self.optical_axis = -self.axes[:, 2]
        self.limbus_depth_mm = float(np.sqrt(traits.globe_radius_mm**2 - traits.iris_radius_mm**2))
        cornea_depth_mm = self.limbus_depth_mm - float(
            np.sqrt(traits.cornea_radius_mm**2 - traits.iris_radius_mm**2)
        )
        self.cornea_centre_mm = socket.globe_centre_mm + cornea_depth_mm * self.optical_axis

    def distances_mm(self, origin_mm: Floats, rays: Floats) -> tuple[Floats, Floats]:
        """How far rays go to the white of the eye, and to the cornea."""
        socket = self.socket
        globe = sphere_distance(origin_mm, rays, socket.globe_centre_mm, socket.globe_radius_mm)
        tissue = sphere_distance(origin_mm, rays, socket.tissue_centre_mm, socket.tissue_radius_mm)
        cornea = sphere_distance(origin_mm, rays, self.cornea_centre_mm, self.traits.cornea_radius_mm)
        return np.minimum(globe, tissue), cornea

    def shade(self, points_mm: Floats, rays: Floats, light: Floats, lighting: Lighting) -> Floats:
        """(n, 3) radiance. `light` holds the RGB that falls on each point, then each lamp's visibility."""
        traits = self.traits
        from_centre_mm = points_mm - self.socket.globe_centre_mm
        local_mm = from_centre_mm @ self.axes
        off_axis_mm = np.hypot(local_mm[:, 0], local_mm[:, 1] * 1.04)
        blur_mm = traits.limbus_blur_mm
        clear = ramp(off_axis_mm, traits.iris_radius_mm + blur_mm, traits.iris_radius_mm - blur_mm)
        normals = normalized(
            mix(normalized(from_centre_mm), normalized(points_mm - self.cornea_centre_mm), clear)
        )
        facing = np.clip(-dot(rays, normals), 0, 1)

        nasal_mm = -self.socket.outward * from_centre_mm[:, 0]
        veins = self._texture(local_mm)[:, 1] * ramp(off_axis_mm, 6, 11)
        pink = np.maximum(ramp(nasal_mm, 8, 12.5), 0.6 * ramp(-nasal_mm, 7, 13))
        sclera = mix(np.broadcast_to(traits.sclera_rgb, rays.shape), TISSUE_RGB, np.maximum(pink, veins))
        albedo = mix(sclera, self._iris_albedo(local_mm, rays, normals, facing), clear)

        fresnel = 0.025 + 0.4 * (1 - facing) ** 5
        reflected = rays + 2 * facing[:, None] * normals
        # The sclera is rougher than the cornea, and its glints are fainter.
        glints = lighting.mirrored_lamps(reflected) * light[:, 3:] ** 2 * (0.35 + 0.65 * clear[:, None])
        room = (
            light[:, :3] * (0.5 + 0.5 * ramp(reflected @ lighting.up.astype(np.float32), -0.3, 0.4))[:, None]
        )
        radiance: Floats = albedo * light[:, :3] + fresnel[:, None] * (
            glints @ lighting.lamp_rgb + 0.5 * room
        )
        return radiance

    def _iris_albedo(self, local_mm: Floats, rays: Floats, normals: Floats, facing: Floats) -> Floats:
        traits = self.traits
        bend = facing / CORNEA_INDEX - np.sqrt(1 - (1 - facing**2) / CORNEA_INDEX**2)
        refracted = (rays / CORNEA_INDEX + bend[:, None] * normals) @ self.axes
        # The iris lies about 3.3 mm behind the cornea's apex, a little behind the limbus.
        travel_mm = (0.6 - self.limbus_depth_mm - local_mm[:, 2]) / np.maximum(refracted[:, 2], 0.2)
        on_iris_mm = local_mm + np.maximum(travel_mm, 0)[:, None] * refracted
        nasal_mm, up_mm = traits.pupil_nasal_up_mm.tolist()
        from_pupil_mm = np.hypot(on_iris_mm[:, 0] + self.socket.outward * nasal_mm, on_iris_mm[:, 1] + up_mm)
        ring = traits.limbal_ring * ramp(
            from_pupil_mm, traits.iris_radius_mm - 1.6, traits.iris_radius_mm - 0.4
        )
        outside_pupil = ramp(from_pupil_mm, self.pupil_radius_mm - 0.15, self.pupil_radius_mm + 0.15)
        brightness = np.exp(self._texture(on_iris_mm)[:, 0]) * (1 - ring) * outside_pupil
        albedo: Floats = brightness[:, None] * traits.iris_rgb + 0.004
        return albedo

    def _texture(self, local_mm: Floats) -> Floats:
        places_px = local_mm * _TEXTURE_PX_PER_MM + _TEXTURE_PX / 2
        return look_up(self.traits.texture, places_px[:, 0], places_px[:, 1])
